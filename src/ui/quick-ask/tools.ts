import { html } from 'lit'
import '../attachments/chips.ts'
import { captureChatPart } from '../capture/chat-part.ts'
import '../voice/level-meter.ts'
import '../voice/microphone-button.ts'

export const renderAboveInput = (): unknown =>
  html`<bori-attachments></bori-attachments><bori-level-meter></bori-level-meter>`

export const renderButtons = (): unknown => html`${captureChatPart.renderButton?.()}<bori-microphone></bori-microphone>`
