import { serve } from "../../sdk/index.ts";
import { oxide } from "./provider.ts";

serve(oxide);
