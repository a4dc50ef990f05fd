import fastStringWidth from 'fast-string-width'

/** Returns the terminal columns of `text`. macOS stores Hangul names decomposed, which the library counts per jamo. */
export const getDisplayWidth = (text: string): number => fastStringWidth(text.normalize())
