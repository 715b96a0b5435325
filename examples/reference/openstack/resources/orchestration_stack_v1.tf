resource "openstack_orchestration_stack_v1" "keys" {
  name       = "session-keys"
  parameters = { length = 24 }

  template_opts = {
    Bin = <<-END
      heat_template_version: "2018-08-31"
      parameters:
        length: {type: number}
      resources:
        key:
          type: OS::Heat::RandomString
          properties:
            length: {get_param: length}
      outputs:
        key:
          value: {get_attr: [key, value]}
    END
  }
}

locals {
  stack_outputs = {
    for output in openstack_orchestration_stack_v1.keys.outputs : output.output_key => output.output_value
  }
}
