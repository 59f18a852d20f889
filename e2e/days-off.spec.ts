import { expect, expectAccessible } from './support'
import { choose } from './support/controls'
import { test, visit } from './support/schedules'

const ICS = `BEGIN:VCALENDAR
BEGIN:VEVENT
SUMMARY:Office move
DTSTART:20900112T230000Z
DTEND:20900114T230000Z
END:VEVENT
BEGIN:VEVENT
SUMMARY:Valentine
DESCRIPTION:Observance
DTSTART;VALUE=DATE:20900214
END:VEVENT
END:VCALENDAR`

test('a calendar takes a region’s holidays, and the ticked days of a file', async ({ page, api }) => {
  const dialog = page.getByRole('dialog', { name: /calendar/ })
  await visit(page, '/w/acme/calendars')
  await page.getByRole('button', { name: 'New calendar' }).click()
  await page.getByLabel('Name').fill('Munich office')
  await choose(page, 'Public holidays of', 'Germany')
  await choose(page, 'Region', 'Bayern')
  await expect(dialog).toContainText('Epiphany')
  await expect(dialog.getByRole('link', { name: 'CC BY-SA 4.0' })).toBeVisible()

  await page.getByLabel('An .ics or CSV file').check()
  await page
    .getByLabel('Calendar file')
    .setInputFiles({ name: 'a.ics', mimeType: 'text/calendar', buffer: Buffer.from(ICS) })
  await choose(page, 'Time zone of the file', 'Berlin')
  await expect(page.getByRole('checkbox', { name: /Valentine/ })).not.toBeChecked()
  await page.getByRole('checkbox', { name: /14.*Office move/ }).uncheck()
  await expect(dialog).toContainText('3 days read, 1 ticked')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Create the calendar' }).click()
  const row = page.getByRole('row', { name: /Munich office/ })
  await expect(row).toContainText('Germany (BY) + 1 day')
  await expectAccessible(page)

  await row.getByRole('button', { name: 'Edit' }).click()
  await expect(page.getByLabel('Dates', { exact: true })).toHaveValue('2090-01-13 # Office move')
  await page.getByLabel('An .ics or CSV file').check()
  const buffer = Buffer.from('jour;libellé\r\n15 août 2090;Fermeture d\x92été\r\n', 'latin1')
  await page.getByLabel('Calendar file').setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer })
  await expect(dialog).toContainText('1 day read')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(row).toContainText('Germany (BY) + 2 days')
  const { items } = await api<'listCalendars'>('GET /api/calendars')
  expect(items.find(({ name }) => name === 'Munich office')).toMatchObject({
    holidays: { country: 'DE', region: 'BY' },
    dayNames: { '2090-01-13': 'Office move', '2090-08-15': 'Fermeture d’été' },
  })
})
