# The examples look up only what the simulator is seeded with: the project "demo", the image "tiny" and the default pools.
