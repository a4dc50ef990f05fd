import { standardizePronunciation } from 'es-hangul'
import type * as Phonemizer from 'phonemizer'
import { requireRuntime } from '../runtime/require.ts'

const { phonemize } = requireRuntime<typeof Phonemizer>('phonemizer')

const FIRST_SYLLABLE_CODE_POINT = 0xac00
// Indexed in Unicode jamo order. The phonemes are tuned for Kokoro's intelligibility and differ from standard IPA.
const ONSETS = 'ɡ k n d t ɾ m b p s s  ʥ ʨ ʨʰ kʰ tʰ pʰ h'.split(' ')
const WORD_ONSETS = 'ɡ k n t t ɾ m p p s s  ʨ ʨ ʨʰ kʰ tʰ pʰ h'.split(' ')
const VOWELS = 'a ɛ ja jɛ ɔ e jɔ je o wa wɛ we jo u wɔ we wi ju ɯ i i'.split(' ')
const CODAS = ' k k k n n n t l k m l l l p l m p p t t ŋ t t k t p t'.split(' ')

/** Converts `word`, in Hangul already normalized to its standard pronunciation, to IPA. */
function convertHangulToIpa(word: string): string {
  const syllables = [...word].map((syllable, index) => {
    const code = syllable.charCodeAt(0) - FIRST_SYLLABLE_CODE_POINT
    const onset = (index === 0 ? WORD_ONSETS : ONSETS)[Math.floor(code / 588)]
    return `${onset}${VOWELS[Math.floor(code / 28) % 21]}${CODAS[code % 28]}`
  })
  return syllables
    .join('')
    .replace(/s(?=[ij])/g, 'ɕ')
    .replaceAll('ʨʰwi', 'ʧʰui')
    .replaceAll('lɾ', 'll')
    .replace(/^ilb/, 'ilɾb') // Without the alveolar tap, 일 번 is recognized as 이 번.
}

/** Converts Korean and English `text` to IPA. Punctuation is retained because it controls pauses and intonation. */
export async function phonemizeText(text: string, accent = 'en-us'): Promise<string> {
  const phonemes: string[] = []
  for (const segment of text.split(/([,.!?;:](?=\s|$)|[가-힣]+)/).map((token) => token.trim())) {
    if (/^[,.!?;:]$/.test(segment)) phonemes.push(`${phonemes.pop() ?? ''}${segment}`)
    else if (/^[가-힣]/.test(segment)) phonemes.push(convertHangulToIpa(standardizePronunciation(segment)))
    else if (segment) phonemes.push(...(await phonemize(segment, accent)))
  }
  return phonemes.join(' ')
}
