/** Only the end of a reply is examined. */
const TAIL_LENGTH = 4000
const CODE_BLOCK = /^ *(```|~~~)[\s\S]*?^ *\1.*$/gm
const INLINE_LITERAL = /`[^`\n]*`|https?:\/\/[^\s)]+/g
const LIST_ITEM = /^(?:[-*+•]\s|\d+[.)]\s|\(?[a-z][.)]\s|[①-⑳]|\*\*(?:\d+[.)]|[a-z][.)]|option\b)|\|)/i
/** A question mark that ends a sentence and is not inside quotation marks. */
const QUESTION_MARK = /[?？][!*_)]*(?:\s|$)/
/** Requests for an answer that are written without a question mark. */
const ANSWER_REQUESTS = [
  /(?:(?<!니)까요|[습합입됩]니까|[시있없했됐였셨맞]나요|[인은한신건]가요|시겠어요|실래요)[.…~*]*$/,
  /(?:어느|어떤|어떻게|무엇|[할될을볼갈둘릴실인한는]지|중에?서?\s).{0,60}(?:알려|말씀해|말해|정해) ?주(?:세요|십시오|시면)/,
  /(?:골라|선택해|승인해|결정해) ?주(?:세요|십시오|시면)/,
  /\b(?:let me know|tell me) (?:which|whether|what(?! you think)|how you|where)\b/i,
  /\bplease (?:confirm|choose|pick|clarify|advise)\b/i,
]
/** Closing offers that need no answer. */
const PLEASANTRY = /\banything else\b|(?:더|또|다른|추가로) ?(?:필요|도와|도움|궁금)/i

function isQuestion(line: string): boolean {
  return line
    .split(/(?<=[.!?？])\s+/)
    .some(
      (sentence) =>
        !PLEASANTRY.test(sentence) &&
        (QUESTION_MARK.test(sentence) || ANSWER_REQUESTS.some((pattern) => pattern.test(sentence))),
    )
}

/**
 * Whether the Markdown `reply`, in English or Korean, ends by asking the user something: in its last line of prose, or
 * in a closing list or the line that introduces it. Code, URLs, headings and block quotes are ignored.
 */
export function endsWithQuestion(reply: string): boolean {
  const lines = reply
    .replace(CODE_BLOCK, '')
    .slice(-TAIL_LENGTH)
    .normalize()
    .replace(INLINE_LITERAL, 'x')
    .split('\n')
    .filter((line) => /\p{L}/u.test(line) && !/^\s*[>#]/.test(line))
  const proseIndex = lines.findLastIndex((line) => !/^\s/.test(line) && !LIST_ITEM.test(line))
  return lines.slice(Math.max(0, proseIndex)).some((line) => isQuestion(line.trim()))
}
