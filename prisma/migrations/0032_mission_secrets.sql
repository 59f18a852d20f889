-- CreateTable
CREATE TABLE "mission_secrets" (
    "id" UUID NOT NULL,
    "missionId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "sealedValue" TEXT NOT NULL,
    "setAt" TIMESTAMPTZ(3) NOT NULL,
    "setBy" TEXT NOT NULL,
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "mission_secrets_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "mission_secrets_missionId_retiredAt_idx" ON "mission_secrets"("missionId", "retiredAt");

-- AddForeignKey
ALTER TABLE "mission_secrets" ADD CONSTRAINT "mission_secrets_missionId_fkey" FOREIGN KEY ("missionId") REFERENCES "missions"("id") ON DELETE CASCADE ON UPDATE CASCADE;
