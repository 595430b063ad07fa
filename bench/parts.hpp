#pragma once

// The parts of the benchmark that have files of their own. Each has a line in the table in main.cpp.

namespace phasebox::bench {

// cloth_parts.cpp
void implicit();
void position_based();

// contact_parts.cpp
void discs();
void piles();
void default_contacts();

// small_parts.cpp
void small_systems();
void sweep();
void browser();

// typed_parts.cpp
void tracers();
void rows();
void attraction();
void pairs();

// wide_parts.cpp
void sparse_steps();
void instruments();

}  // namespace phasebox::bench
