import { setTimeout as sleep } from 'node:timers/promises'
import { getMessages } from '../../../common/localization.ts'
import type { HostCore } from '../../core/core.ts'
import type { ChatController } from './controller.ts'

const messages = getMessages('chat', 'petBinding')

const BUBBLE_ID = 'reply'
const MAX_BUBBLE_TEXT_LENGTH = 4000
const ERROR_MOOD_MS = 8000
/** Mood updates are delayed by this time, so that a very short activity does not cause flicker. */
const MOOD_DELAY_MS = 100
/** The shell answers the check on the thread that renders the panel, so the reply is painted first. */
const VISIBILITY_CHECK_DELAY_MS = 150

/** Binds the pet's mood to `chat`, and shows the reply in a message bubble unless the user can see the chat. */
export function bindChatToPet(
  dependencies: Pick<HostCore, 'petMood' | 'bubble' | 'desktop' | 'settings'>,
  chat: ChatController,
): void {
  const { petMood, bubble, desktop, settings } = dependencies
  let replyId: string | undefined
  let bubbleText = ''
  /** True if the user asked for this reply in the bubble. */
  let isRequested = false
  let hasCompletedTool = false
  let errorMoodTimer: NodeJS.Timeout | undefined
  let isMoodUpdateScheduled = false

  const isChatVisible = async (): Promise<boolean> => desktop.page.name === 'chat' && (await desktop.isPanelVisible())

  function showBubble(text: string, isSticky: boolean, isChatCovered = false): void {
    bubbleText = text.length > MAX_BUBBLE_TEXT_LENGTH ? `${text.slice(0, MAX_BUBBLE_TEXT_LENGTH)}…` : text
    const isUnneeded = (desktop.isPanelOpen && !isChatCovered) || settings.current.doNotDisturb
    if (desktop.isPetHidden || (isUnneeded && !isRequested)) return
    const key = desktop.isWindowed && settings.current.hotkeys.chat
    const label = key ? messages.openChatWithKey({ key }) : messages.openChat()
    const actions = [{ label, run: () => desktop.openPanel() }]
    bubble.show({ id: BUBBLE_ID, text: bubbleText, markdown: true, sticky: isSticky, actions })
  }

  function updateMood(): void {
    isMoodUpdateScheduled = false
    const { activity } = chat.conversation
    petMood.set('chat', activity === 'idle' ? undefined : activity)
  }

  async function announceIfCovered(text: string): Promise<void> {
    if (!text || !desktop.isPanelOpen) return
    const { conversation } = chat
    await sleep(VISIBILITY_CHECK_DELAY_MS, undefined, { ref: false })
    const isLatestReply = (): boolean => conversation === chat.conversation && conversation.activity === 'idle'
    if (isLatestReply() && !(await isChatVisible()) && desktop.isPanelOpen) showBubble(text, false, true)
  }

  chat.itemChanged.on((change) => {
    if (change.type === 'put') {
      const isOwnTurn = change.turnId !== undefined && change.turnId === chat.bubbleMessageId
      if (change.item.kind === 'user' && change.item.state === 'sent') {
        isRequested = isOwnTurn
        // Plain text, since the Markdown element would throttle the reply's first render.
        if (isRequested)
          bubble.show({ id: BUBBLE_ID, text: getMessages('chat', 'messageList').thinking(), sticky: true })
      } else if (change.item.kind === 'notice' && isOwnTurn) bubble.show({ text: change.item.text })
      hasCompletedTool ||= change.item.kind === 'tool' && change.item.state === 'done'
      if (change.item.kind !== 'reply') return
      replyId = change.item.id
      showBubble(change.item.text, true)
    } else if (change.type === 'append' && change.id === replyId && bubbleText.length <= MAX_BUBBLE_TEXT_LENGTH) {
      showBubble(bubbleText + change.text, true)
    }
  })
  async function announceBackgroundTurn(id: string, hasFailed: boolean): Promise<void> {
    if (settings.current.doNotDisturb || desktop.isPetHidden || (await isChatVisible())) return
    const title = chat.list.find(id)?.title ?? ''
    const openConversation = (): Promise<void> => chat.resumeConversation(id).then(() => desktop.openPanel('chat'))
    const text = hasFailed ? messages.backgroundFailed({ title }) : messages.backgroundDone({ title })
    bubble.show({ id: `${BUBBLE_ID} ${id}`, text, actions: [{ label: messages.openChat(), run: openConversation }] })
  }

  chat.turnEnded.on(({ id, isCurrent, reply, failure, isStopped }) => {
    if (!isCurrent) return isStopped ? undefined : announceBackgroundTurn(id, failure !== undefined)
    replyId = undefined
    if (hasCompletedTool && !failure && !isStopped) petMood.emitReaction('celebrate')
    hasCompletedTool = false
    if (failure) {
      showBubble(failure.text, false)
      petMood.set('chat failure', 'error')
      errorMoodTimer = setTimeout(() => petMood.set('chat failure', undefined), ERROR_MOOD_MS).unref()
    } else if (!reply) bubble.dismiss(BUBBLE_ID)
    else if (bubble.isShowing(BUBBLE_ID)) showBubble(reply, false)
    if (!isRequested && !isStopped) void announceIfCovered(failure?.text ?? reply)
    isRequested = false
  })
  chat.stateChanged.on(() => {
    if (!isMoodUpdateScheduled) setTimeout(updateMood, MOOD_DELAY_MS).unref()
    isMoodUpdateScheduled = true
    if (chat.conversation.activity === 'idle') return
    clearTimeout(errorMoodTimer)
    petMood.set('chat failure', undefined)
  })
  desktop.changed.on(() => desktop.isPetHidden && bubble.dismiss(BUBBLE_ID))
  desktop.panelOpened.on(() => {
    isRequested = false
    bubble.dismiss(BUBBLE_ID)
  })
  chat.switched.on(({ next }) => {
    replyId = undefined
    isRequested = false
    hasCompletedTool = false
    for (const id of [BUBBLE_ID, `${BUBBLE_ID} ${next}`]) bubble.dismiss(id)
  })
}
