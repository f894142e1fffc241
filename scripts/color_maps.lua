-- color.map: from a number to a colour, by the maps that plots use.
---@type rtlua
local rt = ...
---@type Support
local support = select(2, ...)

local OWNER, STEPS = "color.map", 32
local floor, max, min = math.floor, math.max, math.min

---Each in sRGB, at even steps. The first four are by Smith, van der Walt and Firing, turbo is by Mikhailov, and
---coolwarm by Moreland.
local MAPS = {
  viridis = [[
    440154 470d60 48186a 482374 472d7b 453681 424086 3f4989 3b528b 375a8d 33638d
    2f6a8e 2c728e 297a8e 26818e 23898e 21908c 1f988b 1f9f88 21a685 28ae80 31b57b
    3ebc74 4cc26c 5dc963 6ece58 82d34c 96d83f abdc32 c0df24 d5e21a eae51a fde725]],
  magma = [[
    000004 030311 0a0822 130d33 1d1146 28115a 36106a 430f76 50127c 5d177f 691c81
    762181 822681 8f2a81 9c2e7f a9327d b63779 c33b75 cf4170 db486a e65163 ee5c5e
    f5695c f9785d fb8761 fd9668 fea571 feb47b fec387 fed194 fde0a2 fceeb0 fcfdbf]],
  inferno = [[
    000004 040312 0b0724 150b37 210c4a 2e0a5a 3c0965 4a0c6b 57106d 63146e 70196e
    7d1e6d 89226a 962766 a32b61 af315c bb3755 c63e4d d14644 db4f3b e35932 eb6528
    f1711e f67f14 f98d0a fb9c06 fcab0f fbba1f f9ca32 f5d949 f2e865 f3f586 fcffa4]],
  plasma = [[
    0d0887 220690 310596 3f049c 4c02a1 5901a5 6600a7 7201a8 7e03a8 8909a6 9511a2
    9f1a9c a92396 b22c8e bb3587 c33e80 cb4778 d25071 d9596a e06263 e66c5c eb7555
    f07f4f f48a48 f89441 fb9f3a fdab33 feb72d fdc328 fcd025 f9dd25 f5eb27 f0f921]],
  turbo = [[
    30123b 392a73 4040a1 4456c7 466be3 467ff6 4293ff 37a7fa 29bbec 1dcdd8 18dcc3
    1ee8b0 31f299 4cf97e 6bfd64 8aff4d a3fd3c b8f735 cced34 dee037 edd03a f8c03a
    fdae35 fe982c fb8022 f56817 ec520f e04009 d23105 c02302 ac1701 950d01 7a0403]],
  coolwarm = [[
    3b4cc0 445acc 4d68d7 5775e1 6282ea 6c8ef1 779af7 82a5fb 8db0fe 98b9ff a3c2fe
    aec9fc b8d0f9 c2d5f4 ccd9ee d5dbe6 dddddd e5d8d1 ecd3c5 f1ccb9 f4c4ad f7bba0
    f7b194 f7a687 f49a7b f18d6f ec7f63 e57058 de604d d55042 cb3e38 c0282f b40426]],
}

---@type table<string, Vec3[]>
local stops_by_name = {}

---@param name any
---@return Vec3[]
local function stops_of(name)
  if not MAPS[name] then
    local choices = '"viridis", "magma", "inferno", "plasma", "turbo" or "coolwarm"'
    support.check(OWNER, "name", name, type(name) == "string", choices)
    support.fail(OWNER, ("'name' must be %s, not %q"):format(choices, name))
  end
  if not stops_by_name[name] then
    local stops = {}
    for hex in MAPS[name]:gmatch("%x+") do stops[#stops + 1] = rt.color("#" .. hex) end
    stops_by_name[name] = stops
  end
  return stops_by_name[name]
end

---@param name any
---@param t number
---@return Vec3
local function color_at(name, t)
  local stops, place = stops_of(name), min(max(t, 0), 1) * STEPS
  local below = min(floor(place), STEPS - 1)
  return stops[below + 1]:lerp(stops[below + 2], place - below)
end

local function map(...)
  local fields = support.read_arguments(OWNER, 2, { "name", "t" }, ...)
  return color_at(fields.name, support.number(OWNER, "t", fields.t))
end

-- What the function compiler runs in its place: see shims.lua.
support.library.shims[map] = function(name, t)
  if type(name) == "table" then name, t = name[1] or name.name, name[2] or name.t end
  return color_at(name, t)
end
support.library.pure[map], support.library.pure[stops_of] = true, true

rt.color.map = map
