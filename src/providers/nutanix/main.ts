import { serve } from "../../sdk/index.ts";
import { nutanix } from "./provider.ts";

serve(nutanix);
