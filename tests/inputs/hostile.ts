import * as fc from 'fast-check'

const FRAGMENTS = [
  ...'"\'`\\/%&*#|<>[]{}()-+.,:;?!$~= \t\r\n\0\x1b\x9b\u202e\u200b\u0301\ud800\ufeff０가😀',
  ...['0', '-1', '31', '60', '9999', '1e999', '9'.repeat(30), 'null', '[]', '__proto__', 'constructor', '../', '%E0'],
]

/** Returns an arbitrary of `samples` with up to four fragments inserted, deleted or repeated. */
export function createMutationArbitrary(samples: string[]) {
  const fragment = fc.oneof(
    fc.constantFrom('', ...FRAGMENTS),
    fc.constantFrom(...samples.flatMap((sample) => sample.split(/\b| /))),
  )
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), fragment, fc.constantFrom(1, 1, 1, 2, 40)), { maxLength: 4 })
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, mutations]) =>
    mutations.reduce((text, [position, deleteCount, insertion, repeatCount]) => {
      const offset = position % (text.length + 1)
      return text.slice(0, offset) + insertion.repeat(repeatCount) + text.slice(offset + deleteCount)
    }, sample),
  )
}

/** Markup, shell syntax and terminal control sequences. It has no slash, so it is also a valid file name. */
export const HOSTILE_TEXT = `<xmp id=x>'"$(touch ran)\`touch ran\`;\x1b]0;t\x07\x9b2J\u202eZ&amp;`
/** The prefix of `HOSTILE_TEXT` that no view truncates. */
export const HOSTILE_MARKUP = '<xmp id=x>'
