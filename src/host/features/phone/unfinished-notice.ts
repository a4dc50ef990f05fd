import { getMessages } from '../../../common/localization.ts'
import { formatPhoneNumber, isPending } from '../../../common/phone-format.ts'
import type { MessageBubble } from '../../core/desktop/message-bubble.ts'
import type { PhoneServices } from './services.ts'

const messages = getMessages('ads', 'unfinishedNotice')

const BUBBLE_ID = 'unfinished-calls'
const MAX_LISTED_COUNT = 5

/** Names the numbers that the previous host did not finish calling. Calling them needs a new consent. */
async function showUnfinishedNotice(bubble: MessageBubble, services: PhoneServices): Promise<void> {
  const { unfinishedCalls, batchController, store } = services
  const completedKeys = new Set(
    (await store.trackTargets()).filter((target) => !isPending(target)).map(({ key }) => key),
  )
  unfinishedCalls.discardRestoredTargets(({ key }) => completedKeys.has(key))
  const numbers = [...new Set(unfinishedCalls.restoredTargets.map(({ number }) => formatPhoneNumber(number)))]
  if (numbers.length === 0) return bubble.dismiss(BUBBLE_ID)
  const omittedCount = numbers.length - MAX_LISTED_COUNT
  async function requestCalls(): Promise<void> {
    // A newer batch may have taken over every number.
    if (unfinishedCalls.restoredTargets.length === 0) return
    try {
      if (await batchController.requestCalls(unfinishedCalls.restoredTargets, false))
        unfinishedCalls.discardRestoredTargets()
    } finally {
      await showUnfinishedNotice(bubble, services)
    }
  }
  bubble.show({
    id: BUBBLE_ID,
    title: messages.title({ count: numbers.length }),
    text: [
      messages.cause(),
      ...numbers.slice(0, MAX_LISTED_COUNT),
      ...(omittedCount > 0 ? [messages.omitted({ count: omittedCount })] : []),
    ].join('\n'),
    sticky: true,
    actions: [
      { label: messages.resume(), run: requestCalls },
      { label: messages.discard(), run: () => unfinishedCalls.discardRestoredTargets() },
    ],
  })
}

/** Shows the notice, and keeps it current while other calls complete its numbers or take them over. */
export async function announceUnfinishedCalls(bubble: MessageBubble, services: PhoneServices): Promise<void> {
  await showUnfinishedNotice(bubble, services)
  for (const { changed } of [services.store, services.batchController])
    changed.on(() => bubble.isShowing(BUBBLE_ID) && showUnfinishedNotice(bubble, services))
}
