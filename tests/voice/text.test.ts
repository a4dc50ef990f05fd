import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isTextParsedByShell, splitCommand, substitutePlaceholders } from '../../src/voice/providers/command.ts'
import { normalizeForSpeech } from '../../src/voice/text/normalize-for-speech.ts'
import { SentenceStream } from '../../src/voice/text/sentence-stream.ts'
import { detectLanguage, splitSentences } from '../../src/voice/text/sentences.ts'
import { isHallucination, isPromptEcho } from '../../src/voice/whisper/hallucination.ts'
import { findLoopStart } from '../../src/voice/whisper/logits.ts'

const propertyOptions = { seed: 4, numRuns: 300 }

function collectSentences(...chunks: string[]) {
  const stream = new SentenceStream()
  return [...chunks.flatMap((chunk) => stream.push(chunk)), ...stream.flush()]
}

describe('sentence splitting for narration', () => {
  test('emits a sentence as soon as it is complete, and not at a decimal point or an abbreviation', () => {
    const stream = new SentenceStream()
    expect(stream.push('It needs version 3.')).toEqual([])
    expect(stream.push('5, e.g. this one. 그리고')).toEqual(['It needs version 3.5, e.g. this one.'])
    expect(stream.flush()).toEqual(['그리고'])
  })

  test('skips code, tables and URLs, and strips Markdown syntax', () => {
    const reply = [
      '## Done 🎉',
      '1. Run `npm test` or `rm -rf ./x && y. z()`, **now**.',
      '- See [the guide](https://example.com/a) and https://example.com/b.',
      '````md',
      '```js',
      'hidden(). Hidden.',
      '```',
      '````',
      '| a | b |',
      '    indented()',
      '> 끝났어요!',
      '~~~',
      'never closed',
    ].join('\n')
    expect(collectSentences(reply)).toEqual(['Done', 'Run npm test or , now.', 'See the guide and .', '끝났어요!'])
  })

  test('output is independent of chunk boundaries', async () => {
    const fragments = [
      'Hello',
      ' world',
      '. ',
      '\n',
      '```',
      '`x. y`',
      '안녕',
      '- ',
      '1. ',
      '| ',
      '    ',
      '# ',
      '~~~',
      '? ',
    ]
    const reply = fc.array(fc.constantFrom(...fragments), { maxLength: 30 }).map((selected) => selected.join(''))
    await fc.assert(
      fc.property(reply, (markdown) => {
        expect(collectSentences(...markdown)).toEqual(collectSentences(markdown))
      }),
      propertyOptions,
    )
  })

  test('handles a very long reply, in one chunk or many', () => {
    expect(collectSentences('Go on. '.repeat(100_000))).toHaveLength(100_000)
    const stream = new SentenceStream()
    for (const chunk of ['```\n', ...Array(300_000).fill('code();')]) stream.push(chunk)
    expect(stream.push('\n```\nDone. ')).toEqual(['Done.'])
  })

  test('splits unpunctuated text at the maximum sentence length without losing characters', async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.constantFrom('word', '낱말', 'a'.repeat(300), 'end.', 'so,'), { size: 'large' }),
        (input) => {
          const sentences = splitSentences(input.join(' '))
          expect(sentences.every((sentence) => sentence.length <= 240)).toBe(true)
          expect(sentences.join('').replaceAll(' ', '')).toBe(input.join(''))
        },
      ),
      { ...propertyOptions, numRuns: 50 },
    )
  })

  test('detects Korean text that contains English terms as Korean', () => {
    expect(['package.json을 고쳤어요', 'Done', '42'].map((input) => detectLanguage(input, 'ko'))).toEqual([
      'ko',
      'en',
      'ko',
    ])
  })
})

test.each([
  ['010-0000-1234', 'ko', '공 일 공, 공 공 공 공, 일 이 삼 사'],
  ['1번을 누르고 #', 'ko', '일번을 누르고  우물정자'],
  ['파일 3개, 3개월, 12,000원, 2.5%', 'ko', '파일 세 개, 삼개월, 일만이천원, 이 점 오 퍼센트'],
  ['Call 080-000-1234 in 2027', 'en', 'Call 0 8 0, 0 0 0, 1 2 3 4 in 2027'],
] as const)('normalizes %s for synthesis', (input, language, expected) => {
  expect(normalizeForSpeech(input, language)).toBe(expected)
})

test('Korean normalization leaves no digits', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0019.,- 개시') }), (input) => {
      expect(normalizeForSpeech(input, 'ko')).not.toMatch(/\d/)
    }),
    propertyOptions,
  )
})

describe('a user-defined command', () => {
  test('is split at spaces outside quotes, and keeps the backslashes of a Windows path', () => {
    expect(splitCommand(`"C:\\My Tools\\say.exe" --name='a b' {text}`)).toEqual([
      'C:\\My Tools\\say.exe',
      '--name=a b',
      '{text}',
    ])
  })

  test('gets any text as one argument that is never an option', async () => {
    const specialText = fc.string({ unit: fc.constantFrom('-', ' ', '{out}', '$&', '"', ';', '가') })
    await fc.assert(
      fc.property(specialText, (input) => {
        const argv = substitutePlaceholders(['{text}', '{out}'], { text: input, out: '/x.wav' })
        expect(argv).toEqual([input.startsWith('-') ? ` ${input}` : input, '/x.wav'])
      }),
      propertyOptions,
    )
  })

  test.each([
    ['sh -c "say {text}"', true],
    ['/usr/bin/env bash -lc "say {text} > {out}"', true],
    ['cmd /c say {text}', true],
    ['speak.bat {text}', true],
    [`sh -c 'say "$1"' sh {text}`, false],
    ['bash speak.sh {text}', false],
  ])('%s passes text to a shell: %s', (command, expected) => {
    expect(isTextParsedByShell(splitCommand(command))).toBe(expected)
  })
})

describe('Whisper hallucinations', () => {
  const candidate = { confidence: -0.3, noSpeechProbability: 0 }

  test('sign-offs and bare punctuation are dropped, and real thanks are kept', () => {
    const texts = ['시청해주셔서 감사합니다.', 'Thanks for watching!', '...', '감사합니다.', 'Thank you.']
    expect(texts.map((text) => isHallucination({ ...candidate, text }))).toEqual([true, true, true, false, false])
  })

  test('a prompt echo is distinguished from a sentence that uses the same terms', () => {
    const input = ['수신거부', '광고', '우물정자', '전화번호']
    expect(isPromptEcho('수신거부, 광고, 우물정자.', input)).toBe(true)
    expect(isPromptEcho('광고 수신거부할 전화번호와 우물정자를 누르세요', input)).toBe(false)
  })

  test('a loop is truncated after its first cycle, and repeated zeros are not a loop', () => {
    expect(findLoopStart([9, ...Array(15).fill([1, 2]).flat()])).toBe(3)
    expect(findLoopStart([9, ...Array(12).fill(0)])).toBeUndefined()
  })
})
