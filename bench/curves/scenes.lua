-- One job of the benchmark: rtlua scenes.lua NAME [SAMPLES]. It prints the most memory that it held, in MB.
local name, samples = arg[1], tonumber(arg[2]) or 1
local HAIRS, POINTS = 100000, 10000000

local function strand()
  local root = vec3.random_unit()
  local path, radii, way = { root }, { 0.002 }, root + 0.4 * vec3.random_unit()
  for i = 2, 8 do
    way = (way + 0.15 * vec3.down + 0.1 * vec3.random_unit()):unit()
    path[i], radii[i] = path[i - 1] + 0.05 * way, 0.00025 * (9 - i)
  end
  return path, radii
end

local function place()
  local way = vec3.random_unit()
  return way * (1.2 + 0.1 * math.sin(9 * way.x) * math.sin(9 * way.y))
end

local function paint(p) return p:abs() / 1.3 end

local function write(path, head, count, row)
  local file <close> = assert(io.open(path, "wb"))
  file:write(head)
  for _ = 1, count do file:write(row()) end
end

local JOBS = {
  fur = function()
    local fur = {}
    for i = 1, HAIRS do fur[i] = curve(strand()) end
    return { group(fur), sphere(vec3.zero, 1) }
  end,
  ["points-function"] = function() return points { place, 0.001, colors = paint, count = POINTS } end,
  ["points-list"] = function()
    local positions = {}
    for i = 1, POINTS do positions[i] = place() end
    return points { positions, 0.001, colors = paint }
  end,
  ["points-file"] = function() return model "cloud.ply" end,

  ["write-fur"] = function()
    write("fur.floats", "", HAIRS, function()
      local path, radii = strand()
      for i, p in ipairs(path) do path[i] = ("<ffff"):pack(p.x, p.y, p.z, radii[i]) end
      return table.concat(path)
    end)
  end,
  ["write-cloud"] = function()
    write("cloud.ply", ("ply\nformat binary_little_endian 1.0\nelement vertex %d\n"):format(POINTS)
      .. "property float x\nproperty float y\nproperty float z\n"
      .. "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n", POINTS, function()
      local p = place()
      local c = paint(p) * 255
      return ("<fffBBB"):pack(p.x, p.y, p.z, c.x // 1, c.y // 1, c.z // 1)
    end)
  end,
}

local world = JOBS[name]()
if not world then return end
render {
  world = world, camera = camera { lookfrom = vec3(0, 0, 6), lookat = vec3.zero, vfov = 30 }, background = 1,
  width = 400, height = 400, samples = samples, max_depth = 8, output = name .. ".exr",
}
local status <close> = assert(io.open "/proc/self/status")
print("peak " .. status:read("a"):match "VmHWM:%s*(%d+)" * 1024 / 1e6)
