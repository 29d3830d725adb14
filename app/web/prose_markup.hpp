// A lesson's words as HTML.
#pragma once

#include "lessons/engine/lesson/prose.hpp"

namespace warpwalk::web {

// Paragraphs and lists.
std::string prose_html(const lesson::Prose& prose);

// For the inside of a cell or a button. A button has no room for a term that answers a tap.
std::string inline_html(const lesson::Prose& prose, bool with_terms = true);

// Empty for no rows.
std::string table_html(const std::vector<std::vector<lesson::Prose>>& rows);

// Of words that have no figures. Marks that are not closed stay as they are.
std::string words_html(const std::string& text, const lesson::Glossary& glossary = {});

}  // namespace warpwalk::web
