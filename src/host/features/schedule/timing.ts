import type { JobDescription } from '../../../protocol/schedule.ts'
import { messages } from './messages.ts'

export function formatTiming({ when, repeats, nextInWords }: JobDescription): string {
  return repeats && nextInWords ? `${when} · ${messages.next({ time: nextInWords })}` : when
}
