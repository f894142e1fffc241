#include "frames/first_frame.h"
#include "frames/copy.h"
#include "frames/pass_files.h"

bool first_frame_note(const Target *target, const Record *record, bool is_kept, RtError *error) {
    Sequence *video = target->video_to_be;
    if (!video) return true;
    video->first.record = *record;
    video->first.is_kept = is_kept;
    video->first.file = format_text(error, "%s", target->place.text);
    return video->first.file != NULL;
}

bool first_frame_adopt(Sequence *video, RtError *error) {
    Sequence *still = video->first.still;
    video->first.still = NULL;
    still->count--;
    if (!video->first.file) return true; /* this run has left it out */
    (*tally_of(still, video->first.is_kept))--;
    if (video_length(video) == 0) return true;
    (*tally_of(video, video->first.is_kept))++;
    Name place = store_place(&video->video.store, &video->first.record);
    if (!copy_file(video->first.file, place.text, error)) return false;
    store_publish(&video->video.store, place.text);
    pass_files_move_to_video(video, &video->first.record);
    return true;
}
