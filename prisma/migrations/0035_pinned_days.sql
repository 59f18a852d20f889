-- AlterTable
ALTER TABLE "schedule_periods" ADD COLUMN     "pinnedDays" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "schedules" ADD COLUMN     "pinnedDays" TEXT[] DEFAULT ARRAY[]::TEXT[];
