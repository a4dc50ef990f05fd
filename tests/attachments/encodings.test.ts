import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { decodeText } from '../../src/platform/text-encoding.ts'

const SOURCE_CODE = 'export function add(first, second) {\n  return first + second\n}\n'.repeat(4000)
const MIXED = ['안녕 hello 😀\r\n', 'plain ASCII in wide characters']

const SAMPLES = {
  cp949: [
    ...['네', '메모', 'ㅋㅋ', 'ㅠㅠ', 'ㅇㅇ 알겠어', 'ㅋ'.repeat(30), '大韓民國', '성명: 洪吉童', '★ 세일 ★'],
    ...['MZ세대 보고서', '아햏햏 커피샾에서 똠얌꿍 먹자', '\x1b[31m오류가 났어요\x1b[0m', `${SOURCE_CODE}// 합계`],
  ],
  cp1252: ['café', 'don’t', 'Größe: 5 µm, 20 °C', 'déjà vu à Paris', 'José,Málaga', '© 2020', 'AÇÃO e coração'],
  'utf-16': [...MIXED, '한글만'],
  'utf-16le': MIXED,
  'utf-16be': MIXED,
  cp932: ['日本語のテキストです。'],
  gb18030: ['这是一个中文文本文件，用于测试。'],
  big5: ['這是一個中文文字檔案'],
}

test.each(Object.entries(SAMPLES))('%s decodes, and encodes back to the same bytes', (encoding, samples) => {
  for (const sample of samples) {
    const bytes = iconv.encode(sample, encoding)
    const decoded = decodeText(bytes)
    expect(decoded?.text).toBe(sample)
    expect(decoded?.encode(sample)?.equals(bytes)).toBe(true)
  }
})

test('binary input and damaged text are not decoded as another encoding', () => {
  const sentence = '안녕하세요 여러분, 오늘 회의는 세 시입니다'
  for (const bytes of [
    Buffer.from([0x89, 0, 1, 2, 3, 0xfe]),
    Buffer.from(sentence).subarray(0, -1),
    Buffer.concat([Buffer.from(sentence), Buffer.from([0xff]), Buffer.from(sentence)]),
    iconv.encode(sentence, 'cp949').subarray(0, -1),
  ]) {
    expect(decodeText(bytes)).toBeUndefined()
  }
})
