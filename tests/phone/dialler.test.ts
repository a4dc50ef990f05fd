import { expect, test, vi } from 'vitest'
import { createDiallerFactory } from '../../src/host/features/phone/dialler.ts'
import { PLACEHOLDER_OWN_NUMBER, parseOwnNumber } from '../../src/phone/numbers.ts'
import { REAL_LINE_IDS } from '../../src/protocol/line-ids.ts'

function openDialler(line: string) {
  const dependencies = {
    lines: { open: vi.fn().mockRejectedValue(new Error('line opened')) },
    speech: {
      getCapability: () => ({ ok: true }),
      recognizers: { prepareRecognizer: vi.fn(), describeChoice: () => ({ ok: true }) },
      hasNaturalVoice: vi.fn().mockRejectedValue(new Error('practice started')),
    },
  }
  const options = { line, ownNumber: parseOwnNumber(PLACEHOLDER_OWN_NUMBER), interactive: false }
  return createDiallerFactory(dependencies as any, options as any)(new AbortController().signal, () => {})
}

test.each([...REAL_LINE_IDS, 'new-line'])('the line %s is opened as a real line', async (line) => {
  await expect(openDialler(line)).rejects.toThrow('line opened')
})

test('only the id "practice" reaches the practice line', async () => {
  await expect(openDialler('practice')).rejects.toThrow('practice started')
  await expect(openDialler('qr')).rejects.toThrow('dialled by the user')
})
