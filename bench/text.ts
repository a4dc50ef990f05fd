const VOCABULARY_SIZE = 20_000

/** Search terms, from one that occurs in few documents to one that occurs in nearly all. */
export const SEARCH_QUERIES = {
  'a rare word': 'quokka',
  'two Korean syllables inside a word': '환불',
  'a word in every document': 'the',
}

function createSeededRandom(seed: number) {
  let state = seed
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}

/** Returns a seeded generator of English and Korean sentences with Zipf-distributed words. */
export function createTextGenerator() {
  const random = createSeededRandom(7)
  const pickRandom = <Item>(items: ArrayLike<Item>) => items[Math.floor(random() * items.length)]!
  const createWord = (letters: string, length: number) => Array.from({ length }, () => pickRandom(letters)).join('')
  const syllables =
    '가나다라마바사아자차카타파하고노도로모보소오조구누두루무부수우주기니디리미비시이지은는을를에서정한일인대전상'
  const english = Array.from({ length: VOCABULARY_SIZE }, () =>
    createWord('eeettaaooiinnsshrdlcumwfgypbvk', 3 + random() * 7),
  )
  const korean = Array.from({ length: VOCABULARY_SIZE }, () => createWord(syllables, 2 + random() * 3))
  english[1] = 'the'
  const createSentence = (words: string[], length: number) =>
    `${Array.from({ length }, () => words[Math.floor(VOCABULARY_SIZE ** random())]).join(' ')}.`
  return { random, english, korean, createSentence }
}
