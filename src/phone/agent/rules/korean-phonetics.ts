const INITIALS = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆ-ㅈㅉㅊㅋㅌㅍㅎ'
/** `y` and `w` denote glides. Vowels with different spellings and the same pronunciation share an entry. */
const VOWELS = 'ㅏ ㅔ yㅏ yㅔ ㅓ ㅔ yㅓ yㅔ ㅗ wㅏ wㅔ wㅔ yㅗ ㅜ wㅓ wㅔ wㅣ yㅜ ㅡ ㅡㅣ ㅣ'.split(' ')
const FINALS = '-ㄱㄱㄱㄴㄴㄴㄷㄹㄱㅁㄹㄹㄹㅂㄹㅁㅂㅂㅅㅆㅇㅈㅊㅋㅌㅍㅎ'

/** The substitution cost between phonemes of the same group. Any other substitution costs 1. */
const SIMILAR_PHONEME_GROUPS: [cost: number, groups: string][] = [
  [0.3, 'ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ ㄴㅁㅇ ㅓㅗ ㅜㅡ'],
  // The telephone band removes the high frequencies that distinguish these phonemes.
  [0.5, 'ㅅㅆㅈㅉㅊ ㄷㄸㅌㅈㅉㅊ ㄴㄹ ㄷㄹ ㅁㅂ ㄱㅇ ㅗㅜ ㅡㅣ ㅔㅣy ㅏㅓ wㅜ wㅗ'],
  [0.6, 'ㅓㅜㅡ'],
  [0.7, 'ㄱㄲㅋㄷㄸㅌㅂㅃㅍㅎ ㅅㅆㄷㅌㅎ ㄴㄷ ㅓㅔ'],
]
/** The insertion or deletion cost of weak phonemes. Any other insertion or deletion costs 1. */
const WEAK_PHONEMES: [cost: number, phonemes: string][] = [
  [0.4, 'ywㅎㅡ'],
  [0.6, 'ㄱㄴㄹㅁㅇㅂㅆㅣㅜ'],
]

const PHONEMES = [...new Set([...INITIALS, ...VOWELS.join(''), ...FINALS])]
const SUBSTITUTION_COSTS = PHONEMES.map((source) =>
  PHONEMES.map((target) => {
    const containsBoth = (group: string): boolean => group.includes(source) && group.includes(target)
    return source === target
      ? 0
      : (SIMILAR_PHONEME_GROUPS.find(([, groups]) => groups.split(' ').some(containsBoth))?.[0] ?? 1)
  }),
)
const INDEL_COSTS = PHONEMES.map(
  (phoneme) => WEAK_PHONEMES.find(([, phonemes]) => phonemes.includes(phoneme))?.[0] ?? 1,
)

/** Consonant assimilation at syllable boundaries: 목록 is pronounced 몽녹. */
const ASSIMILATIONS: Record<string, string> = {
  'ㄱ ㄹ': 'ㅇ ㄴ',
  'ㅇ ㄹ': 'ㅇ ㄴ',
  'ㅂ ㄹ': 'ㅁ ㄴ',
  'ㅂ ㄴ': 'ㅁ ㄴ',
}

/** Returns the phoneme ids of each syllable of `hangul`. Flattened, they ignore syllable boundaries: 철이 equals 처리. */
export function toPhonemeIds(hangul: string): number[][] {
  return [...hangul]
    .map((syllable) => syllable.charCodeAt(0) - 0xac00)
    .map((code) => INITIALS.charAt(code / 588) + VOWELS[Math.floor((code % 588) / 28)] + FINALS.charAt(code % 28))
    .join(' ')
    .replace(/. ./g, (boundary) => ASSIMILATIONS[boundary] ?? boundary)
    .split(' ')
    .map((letters) => [...letters.replaceAll('-', '')].map((letter) => PHONEMES.indexOf(letter)))
}

/**
 * Returns the edit cost from `expected` to each prefix of `recognized`, indexed by length, or `[]` if all exceed
 * `maxCost`.
 */
export function computePrefixEditCosts(expected: number[], recognized: number[], maxCost: number): number[] {
  const costs = [0]
  for (const phoneme of recognized) costs.push((costs.at(-1) as number) + (INDEL_COSTS[phoneme] as number))
  for (const phoneme of expected) {
    const [substitutionCosts, deletionCost] = [SUBSTITUTION_COSTS[phoneme] as number[], INDEL_COSTS[phoneme] as number]
    let diagonal = costs[0] as number
    let minCost = diagonal + deletionCost
    costs[0] = minCost
    for (let index = 0; index < recognized.length; index++) {
      const target = recognized[index] as number
      const substitutedCost = diagonal + (substitutionCosts[target] as number)
      diagonal = costs[index + 1] as number
      const cost = Math.min(
        substitutedCost,
        diagonal + deletionCost,
        (costs[index] as number) + (INDEL_COSTS[target] as number),
      )
      costs[index + 1] = cost
      minCost = Math.min(minCost, cost)
    }
    if (minCost > maxCost) return []
  }
  return costs
}
