const Bin = 'heat_template_version: "2018-08-31"\nparameters: {size: {type: number}}';

export const entries = [
  {
    type: "orchestration_stack_v1",
    setUp: () => ({
      config: { name: "web", template_opts: { Bin }, parameters: { size: "1" }, timeout: 5, tags: ["a"] },
      edits: [{ parameters: { size: "2" } }, { tags: ["b"] }],
      objects: "heat/stacks",
    }),
  },
];
