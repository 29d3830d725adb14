// Images as a GIF that plays for ever.
#pragma once

#include <memory>
#include <string>

#include "visualizer/export/raster.hpp"

struct GifFileType;

namespace warpwalk {

class GifWriter {
 public:
  GifWriter(int width, int height);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;
  ~GifWriter() = default;

  // Stores only what differs from the frame before, with a palette of its own.
  void add(const Image& frame, int hundredths_of_a_second);

  // The file. Nothing may be added afterwards.
  std::string finish();

 private:
  std::string bytes_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_;
  Image shown_;
};

}  // namespace warpwalk
