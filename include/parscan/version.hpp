#pragma once

// The build reads the version from here.
#define PARSCAN_VERSION_MAJOR 0
#define PARSCAN_VERSION_MINOR 2
#define PARSCAN_VERSION_PATCH 0
