import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

const TRIP_NOTE = `---
tags: [travel, 부산]
sources:
  - https://example.com/trains
  - "[[Hotel]]"
---
Stay near the sea: [[Hotel#Check-in]]. #travel/korea

## Before leaving
- [x] Book the train
- [ ] Pack a charger

> [!warning] Typhoon season
> Check the [forecast](https://example.com).

> [!tip]- Food
> 돼지국밥

![[map.svg|200]] ![[lost.png]]

![Remote photo](https://example.com/photo.png)
`

let sandbox: Sandbox
let panel: Page
let vaultDirectory: string

const openPage = (name: string) => panel.getByRole('navigation').getByRole('button', { name, exact: true }).click()
const clickButton = (name: string) => panel.getByRole('button', { name, exact: true }).click()

beforeAll(async () => {
  sandbox = await createSandbox(() => 'See [[Trip]].')
  vaultDirectory = sandbox.createDirectory('Travel notes')
  writeFileSync(join(vaultDirectory, 'Trip.md'), TRIP_NOTE)
  writeFileSync(join(vaultDirectory, 'Hotel.md'), `${'#travel\n\n'.repeat(60)}#### Check-in\nAt three.`)
  writeFileSync(
    join(sandbox.createDirectory('Travel notes/files'), 'map.svg'),
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><path d="M0 0h4v1H0z" fill="teal"/></svg>',
  )
  const configDirectory = join(sandbox.env.HOME, '.var/app/md.obsidian.Obsidian/config/obsidian')
  mkdirSync(configDirectory, { recursive: true })
  writeFileSync(join(configDirectory, 'obsidian.json'), JSON.stringify({ vaults: { a: { path: vaultDirectory } } }))
  const server = {
    url: 'http://127.0.0.1:1/private-path',
    headers: { Authorization: 'Bearer private-token', Team: 'a' },
  }
  const connectors = [{ name: 'notes', enabled: false, server }]
  writeFileSync(join(sandbox.paths.home, 'connectors.json'), JSON.stringify({ version: 1, connectors }))
  panel = await (await startDesktop(sandbox)).openPanel()
})
afterAll(() => sandbox.close())

test('a known vault is selected, and its notes are browsed and edited', async () => {
  await openPage('Settings')
  await panel.getByRole('textbox', { name: 'Obsidian vault' }).fill('~/Travle')
  await panel.keyboard.press('Enter')
  await panel.getByText(/There is no folder at .*Travle/).waitFor()
  await panel.getByRole('radio', { name: 'Travel notes' }).click()
  await expect.poll(() => panel.getByRole('textbox', { name: 'Obsidian vault' }).inputValue()).toBe(vaultDirectory)
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await openPage('Chat')
  await panel.getByLabel('Message', { exact: true }).fill('go')
  await panel.keyboard.press('Enter')
  await panel.getByRole('link', { name: 'Trip', exact: true }).click()
  const notePath = join(vaultDirectory, 'Trip.md')
  const checkbox = panel.getByRole('checkbox', { name: 'Pack a charger' })
  await checkbox.click()
  await expect.poll(() => readFileSync(notePath, 'utf8')).toBe(TRIP_NOTE.replace('[ ]', '[x]'))
  await panel.getByRole('link', { name: 'Remote photo' }).scrollIntoViewIfNeeded()
  await panel.getByRole('img', { name: 'map.svg' }).waitFor()
  await panel.getByText('The vault has no image “lost.png”.').waitFor()
  expect(await panel.locator('bori-note img').count()).toBe(1)
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await panel.getByRole('link', { name: 'Hotel#Check-in' }).click()
  await panel.locator('h4:focus').waitFor()
  await panel.reload()
  await panel.getByText('At three.').waitFor()
  await expect.poll(() => panel.locator('bori-note').evaluate((element) => element.scrollTop)).toBeGreaterThan(500)
  await clickButton('Back')
  await panel.getByRole('group', { name: 'Tags' }).getByRole('link', { name: '#travel' }).click()
  await panel.getByText('2 notes').waitFor()
  await clickButton('Back')

  await checkbox.waitFor()
  appendFileSync(notePath, '\nEdited elsewhere.\n')
  await checkbox.click()
  await panel.getByText('Edited elsewhere.').waitFor()
  expect(await checkbox.isChecked()).toBe(true)
  await clickButton('Back')
  await panel.getByLabel('Message', { exact: true }).waitFor()
})

test('a connector’s address is edited, and its secrets do not follow it to another origin', async () => {
  await openPage('Connectors')
  await clickButton('Edit')
  await panel.getByLabel('Address or command').fill('http://127.0.0.1:2/mcp')
  await clickButton('Remove Team')
  await clickButton('Save and test')
  await panel.getByText('Enter again or remove: Authorization.').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByLabel('Authorization', { exact: true }).fill('new-token')
  await panel.keyboard.press('Enter')
  await panel.getByRole('listitem', { name: 'notes' }).getByText('http://127.0.0.1:2').waitFor()
  expect(JSON.parse(readFileSync(join(sandbox.paths.home, 'connectors.json'), 'utf8')).connectors[0].server).toEqual({
    type: 'http',
    url: 'http://127.0.0.1:2/mcp',
    headers: { Authorization: 'Bearer new-token' },
  })
})
