-- Prints the table SHUFFLES of src/device/sobol.c. It takes a minute: rtlua tools/find_shuffles.lua
--
-- Each decision takes Sobol's first two dimensions in an order of its own. The order is a triangular
-- matrix of bits, which keeps every aligned run of samples together. Simulated annealing looks for
-- the matrices under which the decisions are best spread against one another as well.
local WEIGHTS = { 1, 1, 0.5, 0.6, 0.6, 0.4, 0.3, 0.2, 0.15, 0.15, 0.1, 0.1 } -- of the decisions, in that table's order
local BITS, JOINT_BITS = 10, 7
local INTERACTION, DECAY = 0.04, 0.45 -- of a typical integrand's variance, with each decision and each digit

local function second_dimension(x)
  for shift, mask in pairs { [1] = 0x5555, [2] = 0x3333, [4] = 0x0F0F, [8] = 0x00FF } do x = x ~ x >> shift & mask end
  return x
end

-- Summed over the points of a scrambled net, products of this give its variance.
local function closeness(digits)
  local sum = 1
  for level = 0, 31 do
    if digits >> level & 1 == 1 then return sum - DECAY ^ level end
    sum = sum + DECAY ^ level
  end
  return sum
end

local excess = {}
for i = 0, (1 << BITS) - 1 do excess[i] = closeness(i) * closeness(second_dimension(i)) - 1 end

local function factors_of(columns, weight, bits)
  local index, factors = { [0] = 0 }, {}
  for bit = 0, bits - 1 do
    for i = 0, (1 << bit) - 1 do index[i + (1 << bit)] = index[i] ~ columns[bit + 1] end
  end
  for i = 0, (1 << bits) - 1 do factors[i] = 1 + INTERACTION * weight * excess[index[i]] end
  return factors
end

-- The logarithms of the variances at 16, 32, ... samples, had one decision the factors `new`.
local function cost_with(products, old, new)
  local sum, cost = 0, 0
  for i = 0, #products do
    sum = sum + products[i] * new[i] / old[i]
    if i >= 15 and i & (i + 1) == 0 then cost = cost + math.log(sum / (i + 1) - 1) end
  end
  return cost
end

local function anneal(shuffles, first_bit, bits, steps)
  local factors, products = {}, {}
  for k, columns in ipairs(shuffles) do
    factors[k] = factors_of(columns, WEIGHTS[k], bits)
    for i = 0, (1 << bits) - 1 do products[i] = (products[i] or 1) * factors[k][i] end
  end
  local cost = cost_with(products, factors[1], factors[1])
  for step = 1, steps do
    local k, bit = math.random(2, #shuffles), math.random(first_bit, bits - 1)
    local before = shuffles[k][bit + 1]
    shuffles[k][bit + 1] = before ~ math.random(0, (1 << bit) - 1)
    local new = factors_of(shuffles[k], WEIGHTS[k], bits)
    local new_cost = cost_with(products, factors[k], new)
    if new_cost < cost - 0.05 * 0.01 ^ (step / steps) * math.log(math.random()) then
      for i = 0, #products do products[i] = products[i] * new[i] / factors[k][i] end
      factors[k], cost = new, new_cost
    else
      shuffles[k][bit + 1] = before
    end
  end
end

local shuffles = {}
for k = 1, #WEIGHTS do
  shuffles[k] = {}
  for bit = 0, BITS - 1 do shuffles[k][bit + 1] = 1 << bit end
end
anneal(shuffles, 1, JOINT_BITS, 1000000)
for bits = JOINT_BITS + 1, BITS do anneal(shuffles, bits - 1, bits, 20000) end
for _, columns in ipairs(shuffles) do print("{" .. table.concat(columns, ", ") .. "},") end
