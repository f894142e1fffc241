-- rtlua denoise.lua SCENE [WIDTH]: the error of a few denoised samples and of many plain ones, against far more.
local width, fields = tonumber(arg[2] or 600), nil
assert(loadfile(arg[1], "t", setmetatable({ render = function(given) fields = given end }, { __index = _G })))()

local function picture_with(samples, denoise, seed)
  fields.width, fields.height, fields.output = width, width, false
  fields.samples, fields.denoise, fields.seed = samples, denoise, seed
  return render(fields)
end

local function displayed(light)
  return light <= 0.0031308 and 12.92 * light or 1.055 * math.min(light, 1) ^ (1 / 2.4) - 0.055
end

-- The root mean square, of sRGB values from 0 to 1.
local function error_of(picture, truth)
  local sum = 0
  for y = 1, width do
    for x = 1, width do
      local got, wanted = picture:get(x, y), truth:get(x, y)
      for _, channel in ipairs { "r", "g", "b" } do
        sum = sum + (displayed(got[channel]) - displayed(wanted[channel])) ^ 2
      end
    end
  end
  return math.sqrt(sum / (3 * width * width))
end

local cases = { { 16, true }, { 256, false }, { 16, false } }
for _, case in ipairs(cases) do case.picture = picture_with(case[1], case[2], 0) end
local truth = picture_with(4096, false, 1)
print("| Samples | Denoised | Error |\n|---|---|---|")
for _, case in ipairs(cases) do
  case.error = error_of(case.picture, truth)
  print(("| %d | %s | %.4f |"):format(case[1], case[2] and "yes" or "no", case.error))
end
assert(cases[1].error < cases[2].error, "16 denoised samples must have less error than 256 plain ones")
