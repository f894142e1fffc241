-- A pixel's error is the standard deviation of its displayed value over SEEDS pictures, as the RMS of its channels.
local SEEDS, SHARE, ALLOWED = 16, 0.95, 1.5
local CASES = {
  { "cover", width = 480, noise = 0.005, guess = 256 },
  { "cornell", width = 120, noise = 0.015, guess = 690 },
}
local scenes = arg[0]:match("(.*)/") .. "/../race/scenes/"

local function to_srgb(x) return x <= 0.0031308 and 12.92 * x or 1.055 * math.min(x, 1) ^ (1 / 2.4) - 0.055 end

-- The fields that a scene's script gives to render().
local function fields_of(case)
  local fields
  local function keep(given) fields = given end
  assert(loadfile(scenes .. case[1] .. ".lua", "t", setmetatable({ render = keep }, { __index = _G })))()
  fields.aspect_ratio, fields.width, fields.height = fields.width / fields.height, case.width, nil
  fields.output = false
  return fields
end

local function add_picture(picture, sums, squares)
  local at, light = 0, 0
  for y = 1, picture.height do
    for x = 1, picture.width do
      local pixel = picture:get(x, y)
      local shown = vec3(to_srgb(pixel.r), to_srgb(pixel.g), to_srgb(pixel.b))
      at, light = at + 1, light + pixel:min(1):dot(vec3.one)
      sums[at], squares[at] = (sums[at] or 0) + shown, (squares[at] or 0) + shown * shown
    end
  end
  return light / at / SEEDS
end

-- The pixels' errors in order, and the picture's mean light.
local function measure(fields, samples, noise)
  local sums, squares, light, errors = {}, {}, 0, {}
  fields.samples, fields.noise = samples, noise
  for seed = 1, SEEDS do
    fields.seed = seed
    light = light + add_picture(render(fields), sums, squares)
  end
  for i, sum in ipairs(sums) do
    errors[i] = math.sqrt(math.max((squares[i] - sum * sum / SEEDS):dot(vec3.one), 0) / 3 / (SEEDS - 1))
  end
  table.sort(errors)
  return errors, light
end

-- The CPU seconds of a picture at the fixed count and of one at the noise, which take turns.
local function time_both(fields, samples, noise)
  local seconds, turns = { 0, 0 }, 8
  for turn = 0, 2 * turns - 1 do
    local which, started = turn % 2 + 1, os.clock()
    fields.seed, fields.samples, fields.noise = turn // 2, which == 1 and samples or nil, which == 2 and noise or nil
    render(fields)
    seconds[which] = seconds[which] + (os.clock() - started) / turns
  end
  return table.unpack(seconds)
end

local function worst_of(errors) return errors[math.ceil(SHARE * #errors)] end

-- Each try is at the count that the last one's error points to.
local function fixed_count_for(fields, goal, samples)
  for _ = 1, 4 do
    local errors, light = measure(fields, samples)
    local excess = (worst_of(errors) / goal) ^ 2
    samples = math.ceil(samples * excess)
    if math.abs(excess - 1) < 0.05 then return samples, light end
  end
  error("no fixed count was found")
end

local missed = false
print("scene     noise   within 1.5x   CPU s   fixed count   CPU s   sooner   light")
for _, case in ipairs(CASES) do
  local fields, within = fields_of(case), 0
  local samples, fixed_light = fixed_count_for(fields, ALLOWED * case.noise, case.guess)
  local errors, light = measure(fields, nil, case.noise)
  local fixed_seconds, seconds = time_both(fields, samples, case.noise)
  for _, each in ipairs(errors) do within = within + (each <= ALLOWED * case.noise and 1 or 0) / #errors end
  print(("%-8s %6g %12.1f%% %7.2f %13d %7.2f %7.2fx %+6.2f%%"):format(case[1], case.noise, 100 * within, seconds,
    samples, fixed_seconds, fixed_seconds / seconds, 100 * (light / fixed_light - 1)))
  missed = missed or within < SHARE or seconds > fixed_seconds
end
os.exit(not missed)
