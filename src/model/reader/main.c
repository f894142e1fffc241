/* The program that model/message.h describes. */
#include "base/confined.h"
#include "model/reader/read.h"
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    confine_self();
    read_model(argv[1], argv[2]);
}
