/**
 * The direction of a text, by its words. A browser goes by the first letter alone, which lays out
 * a Persian title from left to right if it starts with a Latin brand name.
 */
function directionOf(text) {
  const words = text.match(/\p{L}[\p{L}\p{M}\u200c]*/gu) ?? [];
  const rightToLeft = words.filter((word) => /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(word));
  return rightToLeft.length && rightToLeft.length >= words.length / 4 ? "rtl" : "ltr";
}

