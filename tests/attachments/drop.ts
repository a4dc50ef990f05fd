import type { Page } from 'playwright'

/** Drags `files` to the centre of `page`, as a file manager would. Resolves with a function that drops them. */
export async function dragFilesOver(page: Page, files: string[]) {
  const session = await page.context().newCDPSession(page)
  const [x, y] = await page.evaluate<[number, number]>('[innerWidth / 2, innerHeight / 2]')
  const dispatchDragEvent = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    session.send('Input.dispatchDragEvent', { type, x, y, data: { items: [], files, dragOperationsMask: 1 } })
  await dispatchDragEvent('dragEnter')
  await dispatchDragEvent('dragOver')
  return () => dispatchDragEvent('drop')
}
