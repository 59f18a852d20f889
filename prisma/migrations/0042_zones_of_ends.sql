-- AlterTable
ALTER TABLE "kept_pauses" ADD COLUMN     "pausedUntilZone" TEXT;

-- AlterTable
ALTER TABLE "schedules" ADD COLUMN     "pausedUntilZone" TEXT;

-- AlterTable
ALTER TABLE "workspaces" ADD COLUMN     "frozenUntilZone" TEXT;
