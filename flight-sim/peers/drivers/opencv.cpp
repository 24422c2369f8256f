// In: width, height, 8-bit pixels. Out: a byte for each pixel, 1 where the edges enclose it.
// One interval: blur, Canny, close, components.
#include <opencv2/imgproc.hpp>

#include "driver.h"

// For a frame whose median is 128.
constexpr double WEAK_EDGE = 60, STRONG_EDGE = 120;

// All but the ground, which is whatever reaches the frame's border without crossing an edge.
static cv::Mat1b enclosed(const cv::Mat1i &edge_labels) {
    cv::Mat1b mask(edge_labels.size());
    std::transform(edge_labels.begin(), edge_labels.end(), mask.begin(),
                   [](int label) { return label == 0; });
    cv::Mat1i gaps;
    std::vector<bool> is_ground(cv::connectedComponents(mask, gaps, 4));
    for (const cv::Mat1i &side :
         {gaps.row(0), gaps.row(gaps.rows - 1), gaps.col(0), gaps.col(gaps.cols - 1)}) {
        for (int gap : side) is_ground[gap] = gap != 0;
    }
    std::transform(gaps.begin(), gaps.end(), mask.begin(),
                   [&](int gap) { return !is_ground[gap]; });
    return mask;
}

int main(int count, char **arguments) {
    open_files(count, arguments);
    const int width = take_word(), height = take_word();
    cv::Mat1b frame(height, width), work(height, width), edges(height, width);
    cv::Mat1i labels(height, width);
    take(frame.data, frame.total());
    const cv::Mat square = cv::getStructuringElement(cv::MORPH_RECT, {3, 3});

    meter_start();
    cv::GaussianBlur(frame, work, {3, 3}, 0);
    cv::Canny(work, edges, WEAK_EDGE, STRONG_EDGE);
    cv::dilate(edges, work, square);
    cv::erode(work, edges, square);
    cv::connectedComponents(edges, labels);
    meter_stop();

    give(enclosed(labels).data, frame.total());
}
