-- Makes the bytes of a ZIP archive from a table of its members by name.
local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do crc = crc >> 1 ~ 0xEDB88320 * (crc & 1) end
  end
  return crc ~ 0xFFFFFFFF
end

-- Each member is deflated as one plain block. ZIP64 has the sizes and places in extra fields.
return function(members, is_wide)
  local body, directory, ONES = "", "", 0xFFFFFFFF
  for name, bytes in pairs(members) do
    local packed = string.pack("<BI2I2", 1, #bytes, #bytes ~ 0xFFFF) .. bytes
    local extra = is_wide and string.pack("<I2I2I8I8I8", 1, 24, #bytes, #packed, #body) or ""
    local common = string.pack("<I2I2I2I4I4I4I4I2I2", 45, 0, 8, 0, crc32(bytes), is_wide and ONES or #packed,
      is_wide and ONES or #bytes, #name, #extra)
    directory = directory .. "PK\1\2\45\0" .. common .. string.pack("<I10I4", 0, is_wide and ONES or #body) .. name
      .. extra
    body = body .. "PK\3\4" .. common .. name .. extra .. packed
  end
  local wide = "PK\6\6" .. string.pack("<I8c28I8I8", 44, "", #directory, #body)
    .. "PK\6\7" .. string.pack("<I4I8I4", 0, #body + #directory, 1)
  return body .. directory .. (is_wide and wide or "") .. "PK\5\6" .. string.pack("<I8I4I4I2", 0, #directory,
    is_wide and ONES or #body, 0)
end
