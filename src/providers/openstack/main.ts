import { serve } from "../../sdk/index.ts";
import { openstack } from "./provider.ts";

serve(openstack);
