#pragma once

/* Marks the symbols that the shared libraries export. Everything else is hidden. */
#define PMNS_API __attribute__((visibility("default")))
