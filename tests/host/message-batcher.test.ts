import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { MessageBatcher } from '../../src/host/core/server/message-batcher.ts'

test('messages of one iteration share a frame, which a response ends', async () => {
  const frames = []
  const batcher = new MessageBatcher((frame) => frames.push(frame.split('\n').map((line) => JSON.parse(line).text)))
  batcher.addMessage({ text: 'two\nlines' }, false)
  batcher.addMessage({ text: 'response' }, true)
  batcher.addMessage({ text: 'event' }, false)
  batcher.addMessage({ text: 'state' }, false)
  await setImmediate()
  expect(frames).toEqual([
    ['two\nlines', 'response'],
    ['event', 'state'],
  ])
})
