import { expect, test } from 'vitest'
import { isVersionAtLeast } from '../../src/common/version.ts'

test.each([
  ['2.1.300', '2.1.300', true],
  ['2.1.1000', '2.1.300', true],
  ['2.1.99', '2.1.300', false],
  ['3.0.0-beta.1', '2.1.300', true],
  ['2.1.299 (Claude Code)', '2.1.300', false],
  ['14', '14.2', false],
  ['26.0.1\n', '26', true],
  ['unknown', '1', false],
])('%j is at least %s: %s', (version, minimumVersion, expected) => {
  expect(isVersionAtLeast(version, minimumVersion)).toBe(expected)
})
