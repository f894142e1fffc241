/* Files that are often taken for a model, and are none. */
#pragma once

#include "model/reader/reader.h"

/* Gives up, saying what the model's file is, if it is one of those. Some formats are archives
 * themselves, so this is for a file that cannot be in such a format. */
void refuse_other_kinds(Reader *reader, Content file);

/* Gives up if the model's file, or one that it names, has not been fetched. */
void refuse_lfs_pointer(Reader *reader, const char *path, Content file);
