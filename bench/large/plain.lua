-- lua5.4 plain.lua SCENE: the seconds that the scene's script takes with plain tables for all its values.
local function list(...) return { ... } end
local function vector(x, y, z) return { x = x, y = y, z = z } end

local names = {
  vec3 = vector,
  color = vector,
  sphere = function(center, radius, material) return { center = center, radius = radius, material = material } end,
  quad = list,
  camera = list,
  material = { lambertian = list, metal = list },
  render = function()
    print(os.clock())
    os.exit()
  end,
  math = math,
}
assert(loadfile(arg[1], "t", names))()
