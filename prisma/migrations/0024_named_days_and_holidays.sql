-- AlterTable
ALTER TABLE "alert_events" ADD COLUMN     "calendarId" UUID;

-- AlterTable
ALTER TABLE "alerts" ADD COLUMN     "calendarId" UUID;

-- AlterTable
ALTER TABLE "calendars" ADD COLUMN     "dayNames" JSONB NOT NULL DEFAULT '{}',
ADD COLUMN     "holidayCountry" TEXT,
ADD COLUMN     "holidayDays" JSONB NOT NULL DEFAULT '{}',
ADD COLUMN     "holidayEdition" TEXT,
ADD COLUMN     "holidayRegion" TEXT,
ADD COLUMN     "startFileHash" TEXT,
ADD COLUMN     "warnedLastDay" TEXT;
