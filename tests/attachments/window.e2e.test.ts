import { readdirSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { dragFilesOver } from './drop.ts'
import { createImage, createPdf, createPixelBomb } from './files.ts'

test('dropped, selected and pasted files become chips and are sent with the message', async () => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  sandbox.writeSettings({ language: 'en' })
  const writeFile = (name: string, content: string | Buffer) => {
    writeFileSync(join(sandbox.root, name), content)
    return join(sandbox.root, name)
  }
  const desktop = await startDesktop(sandbox)
  const panel = await desktop.openPanel()
  const message = panel.getByRole('textbox', { name: 'Message' })
  const chips = panel.getByRole('list', { name: 'Attachments' }).locator('li[aria-busy=false]')
  const getChipNames = () => chips.locator('.visually-hidden').allTextContents()
  await message.fill('what are these')

  truncateSync(writeFile('film.mov', ''), 2 ** 31)
  const dropped = [
    writeFile('<b>메모.txt', '보리 notes'),
    sandbox.createDirectory('photos'),
    join(sandbox.root, 'film.mov'),
    writeFile('bomb.png', createPixelBomb(50_000)),
  ]
  const dropFiles = await dragFilesOver(panel, dropped)
  await panel.getByText('Drop to attach').waitFor()
  await dropFiles()
  const errorNotice = panel.locator('bori-attachments').getByRole('alert')
  await expect.poll(() => errorNotice.textContent()).toMatch(/photos is a folder.*limit of 20 MB.*too many pixels/s)
  await expect.poll(getChipNames).toEqual(['<b>메모.txt'])
  expect(await message.inputValue()).toBe('what are these')

  const [chooser] = await Promise.all([
    panel.waitForEvent('filechooser'),
    panel.getByRole('button', { name: 'Attach files' }).click(),
  ])
  await chooser.setFiles([writeFile('paper.pdf', createPdf()), writeFile('data.bin', Buffer.from([0, 1]))])
  await expect.poll(getChipNames).toEqual(['<b>메모.txt', 'paper.pdf', 'data.bin'])
  await panel.getByRole('button', { name: 'Remove data.bin' }).press('Enter')

  await desktop.click(message)
  await panel.evaluate(
    async (bytes) => {
      const { navigator, ClipboardItem } = globalThis as any
      await navigator.clipboard.write([
        new ClipboardItem({ 'image/png': new Blob([Uint8Array.from(bytes)], { type: 'image/png' }) }),
      ])
    },
    [...(await createImage(60, 40).png().toBuffer())],
  )
  await message.press('Control+V')
  await expect.poll(getChipNames).toEqual(['<b>메모.txt', 'paper.pdf', 'image.png'])
  expect(await chips.last().locator('img').getAttribute('src')).toMatch(/^data:image/)
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await message.press('Enter')
  await expect.poll(() => sandbox.model.turns.at(-1)?.text).toMatch(/보리 notes.*what are these/s)
  const types = sandbox.model.turns
    .at(-1)!
    .body.messages.findLast(({ role }: any) => role === 'user')
    .content.map(({ type }: any) => type)
  expect(types.filter((type: string) => type !== 'text')).toEqual(['document', 'image'])
  await expect.poll(getChipNames).toEqual([])
  const listStoredFiles = () =>
    readdirSync(join(sandbox.paths.home, 'attachments'), { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.includes('.'),
    )
  await expect
    .poll(() => listStoredFiles().filter((name) => !name.endsWith('.pdf')))
    .toEqual([expect.stringMatching(/^[\da-f-]{36}\/[\da-f]{64}\.png$/)])
  expect(sandbox.model.turns.at(-1)!.text).toContain(JSON.stringify(dropped[0]))

  const pasteWithImage = async (texts: Record<string, string>, width: number) => {
    const bytes = [...(await createImage(width, 10).png().toBuffer())]
    await panel.evaluate(
      ({ texts, bytes }) => {
        const { navigator, ClipboardItem } = globalThis as any
        const clipboardEntries = Object.entries({ ...texts, 'image/png': Uint8Array.from(bytes) })
        const blobs = clipboardEntries.map(([type, content]) => [type, new Blob([content], { type })])
        return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))])
      },
      { texts, bytes },
    )
    await message.press('Control+V')
  }
  await pasteWithImage({ 'text/plain': 'cells,', 'text/html': '<b>cells</b>' }, 10)
  await panel.getByText('Pasted as text.').waitFor()
  await pasteWithImage({ 'text/plain': 'caption' }, 20)
  await pasteWithImage({ 'text/plain': 'https://example.com/a.png', 'text/html': '<img>' }, 2000)
  await chips.getByText('resized').waitFor()
  expect([await getChipNames(), await message.inputValue()]).toEqual([['image.png', 'image.png'], 'cells,caption'])
})
