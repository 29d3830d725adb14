#pragma once

void scale(int* values);
void shift(int* values);
