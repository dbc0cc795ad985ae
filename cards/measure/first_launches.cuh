#pragma once

void launch_first_kernel();
void launch_second_kernel();
