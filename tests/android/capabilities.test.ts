import { expect, test } from 'vitest'
import { androidSettingsSchema } from '../../src/protocol/settings/android.ts'
import { describeCapabilities } from '../../src/ui/android/capabilities.ts'

const PHONE = { serial: 'R5C', name: 'Galaxy' }
const createReport = (failedStep?: string, assistanceReason?: string) => ({
  phone: PHONE,
  checks: failedStep ? [{ step: failedStep, ok: false, fix: 'Fix it.' }] : [],
  assistanceReason,
})

test.each([
  [{}, undefined, undefined, /^No phone line is set up.*yourself/],
  [{}, 'sip', undefined, /SIP account. It cannot read/],
  [{}, 'mac', undefined, /With an iPhone.*once its checklist passes/],
  [PHONE, 'android', undefined, /^Checking Galaxy/],
  [PHONE, 'android', { checks: [] }, /not connected.*cannot read/],
  [PHONE, 'android', createReport(), /can read.*The first call shows whether/],
  [{ ...PHONE, callSupport: 'automatic' }, 'android', createReport(), /listens and presses the keys for you/],
  [{ ...PHONE, callSupport: 'automatic' }, 'android', createReport('capture', 'No scrcpy.'), /you listen and press/],
  [{ ...PHONE, callSupport: 'automatic' }, 'android', createReport('speech'), /needs a speech model/],
  [PHONE, 'android', createReport('sim'), /cannot dial/],
  [PHONE, 'android', createReport('inbox'), /^Bori cannot read all/],
  [PHONE, 'sip', createReport(), /can read the ads on Galaxy. Bori calls through your SIP/],
])('the Ads page claims only what is so: %j on the line %s (%#)', (android, lineId: any, report: any, expected) => {
  const settings = { use: 'auto', android: androidSettingsSchema.parse(android) } as const
  expect(describeCapabilities(settings, lineId, report).statement).toMatch(expected)
})
