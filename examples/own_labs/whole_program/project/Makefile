count_letters: main.cpp letters.cu
	nvcc -O2 -arch=sm_70 -o $@ $^
