import { existsSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, onTestFinished, test } from 'vitest'
import { runBori, startHost } from '../kit/bori.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createImage, createPdf } from './files.ts'

async function createFixture(files: Record<string, string | Buffer>) {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  for (const [name, content] of Object.entries(files)) writeFileSync(join(sandbox.root, name), content)
  const runAsk = (text: string, ...names: string[]) =>
    runBori(sandbox, ['ask', text, ...names.flatMap((name) => ['--attach', name])])
  const getLastBlocks = (): any[] =>
    sandbox.model.turns.at(-1)!.body.messages.findLast(({ role }: any) => role === 'user').content
  return { sandbox, runAsk, getLastBlocks }
}

test('each attachment kind is sent as its content block type, and none is copied', async () => {
  const { sandbox, runAsk, getLastBlocks } = await createFixture({
    '사진.txt': await createImage(3000, 1500).png().toBuffer(),
    'paper.png': createPdf(),
    'data.bin': Buffer.from([0, 1, 2]),
    'private.txt': 'not for the model',
  })
  writeFileSync(join(sandbox.root, 'notes.pdf'), `보리 notes, see @${join(sandbox.root, 'private.txt')} too`)
  const { code, stdout, stderr } = await runAsk('look', '사진.txt', 'paper.png', 'data.bin', 'notes.pdf')
  expect(code).toBe(0)
  expect(stderr).toMatch(/^사진.txt is scaled down.*\ndata.bin: Claude gets its name and path/m)
  const getSource = (type: string) => getLastBlocks().find((block) => block.type === type).source
  expect(await sharp(Buffer.from(getSource('image').data, 'base64')).metadata()).toMatchObject({
    width: 1568,
    height: 784,
  })
  expect(getSource('document')).toMatchObject({ media_type: 'application/pdf', data: createPdf().toString('base64') })
  expect(stdout).toContain('보리 notes')
  expect(stdout).toContain(
    `type="application/octet-stream" bytes="3" path=${JSON.stringify(join(sandbox.root, 'data.bin'))}`,
  )
  expect(JSON.stringify(sandbox.model.turns.at(-1)!.body)).not.toContain('not for the model')
  expect(existsSync(join(sandbox.paths.home, 'attachments'))).toBe(false)
})

test('a rejected file prevents sending and reports the reason', async () => {
  const { sandbox, runAsk } = await createFixture({ 'good.txt': 'good', 'huge.mov': '' })
  truncateSync(join(sandbox.root, 'huge.mov'), 20 * 2 ** 20 + 1)
  expect(await runAsk('look', 'good.txt', 'huge.mov')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('huge.mov is over the limit of 20 MB'),
  })
  expect(sandbox.model.turns).toEqual([])
})

test('a model without vision receives a placeholder, and the conversation continues, also after a restart', async () => {
  const { sandbox, runAsk } = await createFixture({ 'cat.png': await createImage(8, 8).png().toBuffer() })
  sandbox.model.script = ({ body }) =>
    JSON.stringify(body.messages).includes('"type":"image"')
      ? { status: 400, message: 'images are not supported' }
      : undefined
  const host = await startHost(sandbox)
  expect(await runAsk('what is this', 'cat.png')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/name="cat.png".*not shown[\s\S]*what is this/),
    stderr: expect.stringContaining('only their names'),
  })
  expect(await runAsk('and now')).toMatchObject({ code: 0, stdout: 'echo: and now\n' })
  await host.stop()
  expect(await runAsk('later')).toMatchObject({ code: 0, stdout: 'echo: later\n' })
  expect(JSON.stringify(sandbox.model.turns.at(-1)!.body.messages)).toContain('what is this')
})
