/* What stands between these two is exported, with C linkage. The library hides the rest. */
#pragma once

#ifdef __cplusplus
#define RT_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define RT_END_API                                                                                 \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define RT_BEGIN_API _Pragma("GCC visibility push(default)")
#define RT_END_API _Pragma("GCC visibility pop")
#endif
