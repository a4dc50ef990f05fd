import { FakeInbox } from '../../tests/android/fake-inbox.ts'
import { generateInbox } from './inbox.ts'

/** Korean carriers deliver a longer text as an LMS. */
const MAX_SMS_CHARACTERS = 70

export const createAndroidInbox = (messageCount: number) =>
  new FakeInbox(
    Iterator.from(generateInbox(messageCount)).map(({ text, sender, time, sent }) => ({
      ...{ text, sender, time, isSent: sent },
      kind: text.length > MAX_SMS_CHARACTERS ? 'mms' : 'sms',
    })),
  )
