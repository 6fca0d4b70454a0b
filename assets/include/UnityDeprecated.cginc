// Unity keeps older helpers under this name. Here they stand beside their relatives.
#ifndef SW_DEPRECATED_INCLUDED
#define SW_DEPRECATED_INCLUDED

#include "UnityImageBasedLighting.cginc"

#endif
